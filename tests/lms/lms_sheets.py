"""Sheets in the shape that Canvas and Moodle give them."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW10 (70),HW 1: Kernels (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,100.00,(read only)
"One, Student",11,007,s1,A,9.50,,95.00
"Two, Student",12,11,s2,A,,EX,
"Two, Student",13,,s3,A,,40.00,
"Student, Test",99,,4f1c,A,,,
"""

MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 31,Student One,s1@example.edu,Submitted,,100.00,Yes,"1 March 2026, 9:30",-,
Participant 32,Student Two,s2@example.edu,No submission,,100.00,Yes,-,-,See me
"""

MOODLE_GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in31,Student One,s1@example.edu,Abgegeben,,"20,00",Ja,-,-,
Teilnehmer/in32,Student Two,s2@example.edu,Keine Abgabe,,"20,00",Ja,-,-,
"""

MOODLE_CHINESE = """\
标识符,全名,电子邮件地址,状态,成绩,最高成绩,成绩可以更改,最后修改（作业）,最后修改（成绩）,反馈评语
参与者31,Student One,s1@example.edu,已提交,,100.00,是,-,-,
参与者32,Student Two,s2@example.edu,未提交,,100.00,是,-,-,
"""

MOODLE_GROUPS = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 10,Student 10,s10@example.edu,Submitted for grading - 3 days late,Team A,,100,Yes,-,-,
Participant 11,Student 11,s11@example.edu,Submitted for grading,Team A,,100,Yes,-,-,
Participant 12,Student 12,s12@example.edu,Draft (not submitted),Team_B,,100,Yes,-,-,
Participant 13,Student 13,s13@example.edu,Submitted for grading,Default group,,100,Yes,-,-,
"""

MOODLE_GROUPS_GERMAN = (
    MOODLE_GERMAN.partition("\n")[0].replace("Status", "Status,Gruppe")
    + "\n"
    + MOODLE_GROUPS.partition("\n")[2].replace("Participant ", "Teilnehmer/in")
)
